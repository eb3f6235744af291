-- Pooled tests.

ALTER TABLE result_rows ADD pool VARCHAR;
-- A worksheet lists a pool's members with no result, and perhaps no date.
ALTER TABLE result_rows ALTER outcome DROP NOT NULL;
ALTER TABLE result_rows ALTER tested_on DROP NOT NULL;

ALTER TABLE episodes ADD pool outcome;  -- the result of the pool that held this person's sputum
ALTER TABLE episodes ADD pool_cartridges DOUBLE;  -- their share of its cartridges
-- Their share of the case in a positive pool, while no retest has found it; 0 after their own.
ALTER TABLE episodes ADD pool_case DOUBLE;
UPDATE last_link SET rules = NULL;
