-- What shows whether the counts can be believed.

ALTER TABLE episodes ADD repeat_score INTEGER;  -- of a further X-ray in the same episode
ALTER TABLE episodes ADD found_later BOOLEAN;  -- Xpert detected TB only after a negative result
ALTER TABLE episodes ADD numbered BOOLEAN;  -- its gravest Xpert result has a cartridge number
UPDATE last_link SET rules = NULL;

-- Has a row if this store was started beside the reports of an earlier one.
CREATE TABLE rebuilt (since DATE NOT NULL);
