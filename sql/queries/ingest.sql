-- name: inbox
SELECT file, signature, reading, digest, status FROM inbox;

-- name: as_before
FROM inbox WHERE file = $file AND digest = $digest AND status = $status;

-- name: note_states
INSERT OR REPLACE INTO inbox BY NAME FROM incoming;

-- name: forget_absent
-- A file that was never loaded leaves no trace once it is taken away.
DELETE FROM inbox WHERE status <> 'loaded' AND NOT list_contains($present::VARCHAR[], file);

-- name: next_save
SELECT coalesce(max(save_id), 0) + 1 FROM saves;

-- name: add_saves
INSERT INTO saves BY NAME SELECT *, false AS linked FROM incoming;

-- name: profiles
FROM profiles;

-- name: add_profiles
INSERT INTO profiles BY NAME FROM incoming;

-- name: add_screenings
INSERT INTO screening_rows BY NAME FROM incoming;

-- name: add_results
INSERT INTO result_rows BY NAME
SELECT
    * EXCLUDE (test, rif),
    test = 'culture' AS culture,
    rif = 'resistant' AS rif_resistant
FROM incoming;

-- name: add_problems
INSERT INTO row_problems BY NAME FROM incoming;

-- name: saves_named
SELECT digest, digest IN (FROM withdrawn) FROM saves WHERE file = $file ORDER BY save_id DESC;

-- name: saves_holding
SELECT digest, digest IN (FROM withdrawn) FROM saves WHERE digest = $digest;

-- name: withdraw
INSERT OR IGNORE INTO withdrawn VALUES ($digest);

-- name: reinstate
DELETE FROM withdrawn WHERE digest = $digest;
