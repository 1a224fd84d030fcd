"""What a team adds to the pipeline, on its server and on a connected laptop."""
