-- "Could not give sputum" as an outcome, second samples, provisional advice, and audit plans.

ALTER TABLE result_rows ALTER outcome TYPE VARCHAR;
ALTER TABLE episodes ALTER outcome TYPE VARCHAR;
ALTER TABLE episodes ALTER xpert TYPE VARCHAR;
ALTER TABLE episodes ALTER culture TYPE VARCHAR;
DROP TYPE outcome;
-- In order of precedence.
CREATE TYPE outcome AS ENUM ('no_sputum', 'failed', 'not_detected', 'trace', 'detected');
ALTER TABLE result_rows ALTER outcome TYPE outcome;
ALTER TABLE episodes ALTER outcome TYPE outcome;
ALTER TABLE episodes ALTER xpert TYPE outcome;
ALTER TABLE episodes ALTER culture TYPE outcome;

-- Whether a further test too found what Xpert did. Null if there was none.
ALTER TABLE episodes ADD upheld BOOLEAN;
UPDATE last_link SET rules = NULL;

ALTER TABLE recommendations ADD strength VARCHAR;
UPDATE recommendations SET strength = 'firm' WHERE decision IN ('hold', 'change');

-- The plan that each version's teams were last given, as JSON.
CREATE TABLE audit_plans (
    product VARCHAR NOT NULL,
    version VARCHAR NOT NULL,
    plan VARCHAR NOT NULL,
    PRIMARY KEY (product, version)
);
