# The shipped `forms` without its sweep, so that forms.yaml can have a longer one.
extends: forms
sweep: false
