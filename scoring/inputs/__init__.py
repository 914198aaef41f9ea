"""Finding the files to read: paths, folders, zips, and the dataset that a file's name means."""
