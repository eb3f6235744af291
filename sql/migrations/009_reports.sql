-- The figures of past reports, as JSON, for saying what has changed since.
CREATE TABLE past_reports (as_of DATE PRIMARY KEY, standings VARCHAR NOT NULL, sent BOOLEAN NOT NULL);
