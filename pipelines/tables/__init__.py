"""The Parquet tables that pass from step to step: their columns, their shards and their records."""
