# `make docs` builds the site. docs/site/ has the code that adds the README, linked files and the API pages to it.
site_name: mobkit
site_dir: build/site
use_directory_urls: false
exclude_docs: "*.py"
hooks: [docs/site/pages.py]

theme:
  name: material
  font: false # The site fetches nothing from other hosts.
  icon: { logo: material/cube-outline }
  features: [navigation.sections, navigation.footer, content.code.copy, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: teal }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: teal }
extra: { generator: false }
extra_css: [docs/site/style.css]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - tables
  - pymdownx.highlight: { default_lang: python }
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

plugins:
  - search: { separator: '[\s\-.,:=()\[\]"/]+' }
  - mkdocstrings:
      handlers:
        python:
          paths: [build/source]
          options:
            extensions: [docs/site/docstrings.py]
            docstring_options: { warn_missing_types: false, returns_multiple_items: false, returns_named_value: false }
            docstring_section_style: list
            filters: ["!^_"]
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_labels: false
            show_overloads: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Overview: README.md
  - Tutorials:
      - The viewer: docs/tutorial-viewer.md
      - A mob: docs/tutorial-mobs.md
      - A system: docs/tutorial-systems.md
  - Mobs in TOML:
      - docs/scenes.md
      - docs/mobs.md
      - docs/minds.md
      - docs/roster.md
      - docs/architect.md
      - docs/reference.md
  - Python:
      - docs/simulation.md
      - docs/systems.md
      - docs/behaviours.md
      - docs/taking.md
      - docs/debugging.md
      - docs/plugins.md
      - docs/saves.md
      - docs/own-game.md
  - The world:
      - docs/physics.md
      - docs/damage.md
      - docs/blocks.md
      - docs/navigation.md
      - docs/reflexes.md
      - docs/digging.md
  - Tools:
      - docs/viewer.md
      - Builds: docs/builds.md
      - docs/audit.md
      - docs/lab.md
      - docs/wilderness.md
      - docs/experiments.md
  - API:
      - docs/api.md
      - api/simulation.md
      - api/ecs.md
      - api/behaviours.md
      - api/mob.md
      - api/overlays.md
      - api/components.md
      - api/terrain.md
      - api/lab.md
      - api/render.md
  - About:
      - docs/architecture.md
      - docs/performance.md
      - docs/limits.md
      - docs/differences.md
      - CONTRIBUTING.md
      - CHANGELOG.md
