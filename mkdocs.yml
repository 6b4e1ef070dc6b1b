# The manual as a site. Zensical, the successor of Material for MkDocs, builds it: see the Makefile.
site_name: conceptbag
site_description: Train text classifiers, put them to work, and find which method suits each class.
exclude_docs: |
  write_reference.py
  __pycache__/

theme:
  font: false  # the reader's own, so that nothing is fetched from another site
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}
extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      # GitHub's anchors, so that one link serves both the site and the plain files.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

validation:
  not_found: warn
  anchors: warn

nav:
  - Overview: index.md
  - tutorial.md
  - Guides:
      - guides/compare-methods.md
      - guides/index-with-a-vocabulary.md
      - guides/route-messages.md
      - guides/start-with-no-labels.md
      - guides/screen-for-a-review.md
      - guides/count-shares.md
  - Reference:
      - reference/commands.md
      - reference/config.md
      - reference/reading-files.md
      - reference/models.md
      - reference/python.md
      - reference/report.md
      - reference/result-files.md
      - reference/methods.md
      - reference/server.md
      - reference/labelling-page.md
      - reference/coders.md
      - reference/clusters.md
      - reference/limits.md
      - reference/glossary.md
  - The project:
      - results.md
      - architecture.md
