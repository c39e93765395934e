"""One module a feature. `registry` lists what each gives the worker to do."""
