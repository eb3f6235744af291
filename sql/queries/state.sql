-- name: recall
SELECT value FROM state WHERE name = $name;

-- name: remember
INSERT OR REPLACE INTO state VALUES ($name, $value);
