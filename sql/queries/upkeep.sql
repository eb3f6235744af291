-- What keeps a programme steady over years: its dated files, and its rows' age bands.

-- name: note_files
DELETE FROM dated_files WHERE path IN (SELECT path FROM incoming);
INSERT INTO dated_files SELECT path, $as_of, digest FROM incoming;

-- name: outdated_files
-- Under one folder, all but today's, each month's last, and those of a day that mattered.
WITH
turns AS (
    SELECT as_of FROM recommendations
    WINDOW own AS (PARTITION BY product, version, subgroup, level ORDER BY position)
    QUALIFY announced OR decision <> lag(decision) OVER own
        OR current_threshold <> lag(current_threshold) OVER own
),
mattered AS (FROM turns UNION SELECT as_of FROM past_reports WHERE sent)
SELECT path, digest FROM dated_files
WHERE starts_with(path, $folder)
QUALIFY as_of < max(as_of) OVER (PARTITION BY date_trunc('month', as_of))
    AND as_of <> $as_of AND as_of NOT IN (FROM mattered);

-- name: other_files
SELECT path, digest FROM dated_files
WHERE starts_with(path, $folder) AND NOT list_contains($kept::VARCHAR[], path);

-- name: forget_files
DELETE FROM dated_files WHERE list_contains($paths::VARCHAR[], path);

-- name: banding
FROM banding;

-- name: keep_banding
DELETE FROM banding;
INSERT INTO banding VALUES ($starts);

-- name: ages
SELECT DISTINCT profile_id, age FROM screening_rows WHERE age IS NOT NULL;

-- name: reband
UPDATE screening_rows SET profile_id = incoming.new_id FROM incoming
WHERE screening_rows.profile_id = incoming.profile_id AND screening_rows.age = incoming.age;
