-- A register's lines, which need no score or date, and the later steps of care.

ALTER TABLE screening_rows ALTER score DROP NOT NULL;
ALTER TABLE screening_rows ALTER screened_on DROP NOT NULL;
ALTER TABLE screening_rows ADD sputum BOOLEAN;
ALTER TABLE screening_rows ADD clinical_diagnosis BOOLEAN;
ALTER TABLE screening_rows ADD treatment BOOLEAN;

ALTER TABLE episodes ADD sputum BOOLEAN;
ALTER TABLE episodes ADD clinical_diagnosis BOOLEAN;
ALTER TABLE episodes ADD treatment BOOLEAN;

ALTER TABLE findings ALTER dated DROP NOT NULL;
ALTER TABLE findings ADD outcome outcome;  -- if the record is a result
ALTER TABLE findings ADD unfamiliar BOOLEAN;  -- nobody screened then has an ID of this form

-- Whose records were last linked otherwise than as written, with a digest of how.
CREATE TABLE amended_people (person_id VARCHAR NOT NULL, digest UBIGINT NOT NULL);

-- What the programme has said of its records. Several rows may make one correction.
CREATE TABLE corrections (
    number INTEGER NOT NULL,
    made_on DATE NOT NULL,
    kind VARCHAR NOT NULL,
    -- The record, as the files write it. For a pattern of IDs, only that.
    person_id VARCHAR,
    dated DATE,
    site VARCHAR,
    content VARCHAR NOT NULL,  -- how its content starts; see rulings.sql
    -- For a match, who they are.
    screened_as VARCHAR,
    xray_site VARCHAR,
    undone BOOLEAN NOT NULL DEFAULT false
);
