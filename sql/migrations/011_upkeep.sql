-- The dated files that itsc wrote, so that it deletes only its own, and only if they are unchanged.
CREATE TABLE dated_files (path VARCHAR NOT NULL, as_of DATE NOT NULL, digest VARCHAR NOT NULL);

-- The `age_bands` by which the stored rows were banded.
CREATE TABLE banding (starts INTEGER[] NOT NULL);
