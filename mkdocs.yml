site_name: shluk
site_dir: build/manual
# The pages then open from a folder, without a server.
use_directory_urls: false
strict: true
theme:
  name: mkdocs
  # It would be loaded from another host.
  highlightjs: false
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Start: index.md
  - Guides:
      - guides/briefing.md
      - guides/dossier.md
      - guides/bookmarks.md
      - guides/methods.md
      - server.md
  - Reference:
      - commands.md
      - inputs.md
      - archives.md
      - stories.md
      - analysis.md
      - delivery.md
      - dossiers.md
      - library.md
      - bookmarks.md
      - extension.md
      - web.md
      - api.md
      - privacy.md
      - settings.md
      - python.md
      - methods.md
      - scale.md
  - Behind the figures:
      - benchmarks.md
      - model-card.md
      - data.md
      - labelling.md
      - architecture.md
