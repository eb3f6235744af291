-- Pooled tests.

ALTER TABLE result_rows ADD pool VARCHAR;

ALTER TABLE episodes ADD pool outcome;  -- the result of the pool that held this person's sputum
ALTER TABLE episodes ADD pool_cartridges DOUBLE;  -- their share of its cartridges
-- Their share of the case that a positive pool holds, while they await a retest and none has found it.
ALTER TABLE episodes ADD pool_case DOUBLE;
UPDATE last_link SET rules = NULL;
