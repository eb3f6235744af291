-- name: inbox
SELECT file, signature, reading, digest, status FROM inbox;

-- name: as_before
FROM inbox WHERE file = $file AND digest = $digest AND status = $status;

-- name: note_state
INSERT OR REPLACE INTO inbox VALUES ($file, $signature, $reading, $digest, $status, $code, $figures);

-- name: forget_absent
-- A file that was never loaded leaves no trace once it is taken away.
DELETE FROM inbox WHERE status <> 'loaded' AND NOT list_contains($present::VARCHAR[], file);

-- name: add_save
INSERT INTO saves (save_id, file, digest, lines, records, linked, unended)
SELECT coalesce(max(save_id), 0) + 1, $file, $digest, $lines, $records, false, $unended FROM saves;
SELECT max(save_id) FROM saves;

-- name: profiles
FROM profiles;

-- name: add_profiles
INSERT INTO profiles BY NAME FROM incoming;

-- name: add_screenings
INSERT INTO screening_rows BY NAME SELECT $save_id AS save_id, * FROM incoming;

-- name: add_results
INSERT INTO result_rows BY NAME
SELECT
    $save_id AS save_id,
    * EXCLUDE (test, rif),
    test = 'culture' AS culture,
    rif = 'resistant' AS rif_resistant
FROM incoming;

-- name: add_problems
INSERT INTO row_problems BY NAME SELECT $save_id AS save_id, * FROM incoming;

-- name: saves_named
SELECT digest, digest IN (FROM withdrawn) FROM saves WHERE file = $file ORDER BY save_id DESC;

-- name: saves_holding
SELECT digest, digest IN (FROM withdrawn) FROM saves WHERE digest = $digest;

-- name: withdraw
INSERT OR IGNORE INTO withdrawn VALUES ($digest);

-- name: reinstate
DELETE FROM withdrawn WHERE digest = $digest;
