-- Delivery of alerts, and the monthly checks of each site.

CREATE TABLE deliveries (
    key VARCHAR NOT NULL,
    recipient VARCHAR NOT NULL,  -- a digest, since an address can hold a password
    sent BOOLEAN NOT NULL DEFAULT false,
    fault VARCHAR,
    PRIMARY KEY (key, recipient)
);

CREATE VIEW fully_sent AS SELECT key FROM deliveries GROUP BY key HAVING bool_and(sent);

-- How many alerts there were when recipients were last looked for.
CREATE TABLE addressed AS SELECT count(*) AS alerts FROM alerts;

-- The latest one that was due to go out.
CREATE TABLE managers_report (key VARCHAR NOT NULL, title VARCHAR NOT NULL, body VARCHAR NOT NULL);

-- Silent sites and failed checks that an alert has already listed.
CREATE TABLE mentioned (subject VARCHAR PRIMARY KEY);

CREATE TABLE quality (
    site VARCHAR NOT NULL,
    month DATE NOT NULL,
    "check" VARCHAR NOT NULL,
    value DOUBLE NOT NULL,
    expected VARCHAR NOT NULL,
    passed BOOLEAN NOT NULL
);
