- id: hookshift-sync
  name: hookshift sync --check
  description: Fails when an agent's hooks are out of step with .hookshift/hooks.yaml.
  entry: hookshift sync --check
  language: python
  always_run: true
  pass_filenames: false
