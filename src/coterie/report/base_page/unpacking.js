// Unpacks the page's data, as packing.py wrote it, and loads Plotly.

// The loop is for browsers from before 2025.
function decode(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

const inflate = (base64) =>
  new Response(new Response(decode(base64)).body.pipeThrough(new DecompressionStream("gzip")));

async function unpackArray({ type, planes }) {
  const Type = {
    uint8: Uint8Array,
    int32: Int32Array,
    float32: Float32Array,
    float64: Float64Array,
  }[type];
  const source = new Uint8Array(await inflate(planes).arrayBuffer());
  const width = Type.BYTES_PER_ELEMENT;
  if (width === 1) return source;
  const bytes = new Uint8Array(source.length);
  for (let plane = 0, from = 0; plane < width; plane++) {
    for (let to = plane; to < bytes.length; to += width) bytes[to] = source[from++];
  }
  return new Type(bytes.buffer);
}

const isNested = (value) => value !== null && typeof value === "object";

async function unpack(value) {
  if (!isNested(value)) return value;
  if (Array.isArray(value)) return value.some(isNested) ? Promise.all(value.map(unpack)) : value;
  if (value.pairs) return Object.fromEntries(await unpack(value.pairs));
  return value.json ? unpack(await inflate(value.json).json()) : unpackArray(value);
}

const textOf = (id) => document.getElementById(id).textContent;
const [data, plotlySource] = await Promise.all([
  unpack(JSON.parse(textOf("page-data"))),
  inflate(textOf("page-library")).text(),
]);
document.head.append(Object.assign(document.createElement("script"), { text: plotlySource }));
const { palette } = data;
