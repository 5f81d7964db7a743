"""The run folder: its layout, its record, its checks, its reader and its writer."""
