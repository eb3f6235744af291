-- Whatever is told to users is stored as a code, with its figures as a JSON object. Sentences that
-- were stored before become the one figure of a code that repeats them word for word.

CREATE TEMP MACRO code_of(sentence) AS if(sentence IS NULL, NULL, 'verbatim.text');
CREATE TEMP MACRO figures_of(sentence) AS
    if(sentence IS NULL, NULL, json_object('text', sentence)::VARCHAR);

ALTER TABLE inbox RENAME TO old;
CREATE TABLE inbox (
    -- The latest state of each file name.
    file VARCHAR PRIMARY KEY,
    signature VARCHAR NOT NULL,
    reading VARCHAR NOT NULL,
    digest VARCHAR,
    status VARCHAR NOT NULL,
    code VARCHAR,
    figures VARCHAR
);
INSERT INTO inbox SELECT * EXCLUDE (note), code_of(note), figures_of(note) FROM old;
DROP TABLE old;

ALTER TABLE row_problems ALTER reason TYPE VARCHAR USING figures_of(reason);
ALTER TABLE row_problems RENAME reason TO figures;
ALTER TABLE row_problems ALTER figures DROP NOT NULL;
ALTER TABLE row_problems ADD code VARCHAR DEFAULT 'verbatim.text';
ALTER TABLE row_problems ALTER code DROP DEFAULT;

ALTER TABLE recommendations ALTER reason TYPE VARCHAR USING figures_of(reason);
ALTER TABLE recommendations RENAME reason TO figures;
ALTER TABLE recommendations ADD code VARCHAR DEFAULT 'verbatim.text';
ALTER TABLE recommendations ALTER code DROP DEFAULT;

ALTER TABLE quality ALTER expected TYPE VARCHAR USING figures_of(expected);
ALTER TABLE quality RENAME expected TO figures;
ALTER TABLE quality ADD code VARCHAR DEFAULT 'verbatim.text';
ALTER TABLE quality ALTER code DROP DEFAULT;

ALTER TABLE alerts RENAME TO old;
CREATE TABLE alerts (
    position INTEGER NOT NULL,
    key VARCHAR PRIMARY KEY,
    kind VARCHAR NOT NULL,
    raised_on DATE NOT NULL,
    code VARCHAR NOT NULL,
    figures VARCHAR NOT NULL,
    delivered BOOLEAN NOT NULL DEFAULT false
);
INSERT INTO alerts
SELECT position, key, kind, raised_on, 'verbatim.alert', json_object('title', title, 'body', body),
    delivered
FROM old;
DROP TABLE old;

CREATE OR REPLACE TABLE managers_report AS
SELECT key, 'verbatim.alert' AS code, json_object('title', title, 'body', body)::VARCHAR AS figures
FROM managers_report;

ALTER TABLE deliveries RENAME TO old;
CREATE TABLE deliveries (
    key VARCHAR NOT NULL,
    recipient VARCHAR NOT NULL,  -- a digest, since an address can hold a password
    sent BOOLEAN NOT NULL DEFAULT false,
    code VARCHAR,  -- why the last attempt failed
    figures VARCHAR,
    PRIMARY KEY (key, recipient)
);
INSERT INTO deliveries SELECT * EXCLUDE (fault), code_of(fault), figures_of(fault) FROM old;
DROP TABLE old;

-- Checkpoints: how far each step has got. Each holds one row at most.

CREATE TABLE last_link (
    as_of DATE NOT NULL,
    cut_off DATE,
    later_rows BIGINT NOT NULL,
    revision INTEGER NOT NULL,
    rules VARCHAR  -- a digest of what the episodes were linked by; null if they must be again
);
INSERT INTO last_link SELECT value::DATE, NULL, 0, 0, NULL FROM state WHERE name = 'linked_to';

CREATE TABLE last_figures (inputs VARCHAR NOT NULL, headline VARCHAR NOT NULL);
CREATE TABLE last_reports (inputs VARCHAR NOT NULL, as_of DATE NOT NULL);

CREATE TABLE failing AS
SELECT value::DATE AS since FROM state WHERE name = 'failing_since' AND value IS NOT NULL;

DROP TABLE state;

-- These held sentences too, and are worked out again when next asked for.
DROP TABLE IF EXISTS indicators;
DROP TABLE IF EXISTS summary;
