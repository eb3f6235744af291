-- A row is stored once, however many saves of its file hold it.
--   first_save, last_save, gaps: those saves, if there are several. `gaps` are the ones that lack it.
--   save_id: the last of them that is not withdrawn.
--   fate, judged_by: what a later save meant by leaving it out, and which save that was.

CREATE TYPE fate AS ENUM ('queried', 'edited', 'deleted', 'reread', 'cut_short');

ALTER TABLE screening_rows ADD first_save INTEGER;
ALTER TABLE screening_rows ADD last_save INTEGER;
ALTER TABLE screening_rows ADD gaps INTEGER[];
ALTER TABLE screening_rows ADD fate fate;
ALTER TABLE screening_rows ADD judged_by INTEGER;

ALTER TABLE result_rows ADD first_save INTEGER;
ALTER TABLE result_rows ADD last_save INTEGER;
ALTER TABLE result_rows ADD gaps INTEGER[];
ALTER TABLE result_rows ADD fate fate;
ALTER TABLE result_rows ADD judged_by INTEGER;

ALTER TABLE row_problems ADD first_save INTEGER;
ALTER TABLE row_problems ADD last_save INTEGER;
ALTER TABLE row_problems ADD gaps INTEGER[];
ALTER TABLE row_problems ADD fate fate;
ALTER TABLE row_problems ADD judged_by INTEGER;

ALTER TABLE saves ADD unended BOOLEAN DEFAULT false;  -- its text stops in the middle of a line
ALTER TABLE saves ADD reach DATE;  -- its last day, strays aside
ALTER TABLE saves ADD settled BOOLEAN DEFAULT false;  -- it has been compared with the saves before it
ALTER TABLE saves ADD query VARCHAR;  -- why what it left out is in doubt
ALTER TABLE saves ADD answer VARCHAR;  -- 'keep' or 'drop', as the programme said of that

CREATE OR REPLACE VIEW live_saves AS
SELECT
    *,
    -- Ranked by name, so that the order of loading never settles anything between files.
    dense_rank() OVER (ORDER BY file)::INTEGER AS file_rank,
    save_id = max(save_id) OVER (PARTITION BY file) AS latest
FROM saves
WHERE digest NOT IN (SELECT digest FROM withdrawn);

-- A row that a still later save holds again is back.
CREATE MACRO stands(fate, judged_by, holder) AS
    fate IS NULL OR fate = 'queried' OR judged_by < holder;

CREATE VIEW current_screenings AS
SELECT rowid AS row_id, * FROM screening_rows SEMI JOIN live_saves USING (save_id)
WHERE stands(fate, judged_by, save_id);

CREATE VIEW current_results AS
SELECT rowid AS row_id, * FROM result_rows SEMI JOIN live_saves USING (save_id)
WHERE stands(fate, judged_by, save_id);

CREATE VIEW current_problems AS
SELECT rowid AS row_id, * FROM row_problems SEMI JOIN live_saves USING (save_id)
WHERE stands(fate, judged_by, save_id);
