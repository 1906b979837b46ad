// Numbers and names as text.

/** Plotly reads its labels as markup, so a user's text goes through this first. */
const escapeMarkup = (text) =>
  String(text).replace(/[&<>]/g, (mark) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[mark]);

function shorten(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

const whole = new Intl.NumberFormat("en").format;
const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 })
  .format;
const counted = (count, one, many = `${one}s`) => `${whole(count)} ${count === 1 ? one : many}`;
const sentences = (...texts) => texts.filter(Boolean).join(" ");

// Letters that Unicode does not take apart into a plain one and an accent.
const PLAIN_LETTERS = {
  ...{ ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ŧ: "t", ς: "σ", ʼ: "", ʻ: "" },
  ...{ ß: "ss", æ: "ae", œ: "oe", þ: "th" },
};

/** The letters and digits of a text, without case, accents, spaces or punctuation. */
const searchKey = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(
      /[^a-z0-9]/gu,
      (sign) => PLAIN_LETTERS[sign] ?? (/[\p{L}\p{N}]/u.test(sign) ? sign : ""),
    );
