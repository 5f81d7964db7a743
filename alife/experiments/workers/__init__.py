"""Workers do a batch's runs, in this process, in child processes, or on a Dask cluster."""
