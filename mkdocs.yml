site_name: Coterie
site_description: Find the communities in a network, at every scale, and learn how far to trust them.
use_directory_urls: false # so that the built site also opens from a folder

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: indigo
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: indigo

exclude_docs: |
  *.py
  __pycache__/

# Under --strict, a page that is not listed below, or a broken link, fails the build.
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_options:
              { returns_multiple_items: false, returns_named_value: false, warn_missing_types: false }
            heading_level: 3
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_full_path: false
            show_root_heading: true
            show_source: false
            filters: ["!^_"]

nav:
  - index.md
  - tutorial.md
  - Walk-throughs:
      - single-cells.md
      - survey.md
      - nightly-job.md
  - How to:
      - command-line.md
      - reading.md
      - kinds.md
      - closer-look.md
      - time.md
      - output.md
      - pictures.md
      - compare.md
      - metrics.md
      - generators.md
      - studies.md
      - integrations.md
      - plug-ins.md
  - Methods:
      - default-method.md
      - Catalogue: catalogue.md
      - pipelines.md
      - embeddings.md
      - deep-models.md
      - map.md
  - Benchmarks:
      - benchmarks.md
      - catalogue-benchmarks.md
      - scale.md
      - brzozowski2023.md
      - coscia2019.md
  - Reference:
      - api.md
      - architecture.md
