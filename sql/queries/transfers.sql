-- Downloads, and the ledger of what DHIS2 has been given.

-- name: note_trouble
INSERT INTO exchange_troubles SELECT $subject, count(*), $code, $figures FROM alerts
ON CONFLICT DO UPDATE SET code = excluded.code, figures = excluded.figures;
SELECT outage FROM exchange_troubles WHERE subject = $subject;

-- name: end_trouble
DELETE FROM exchange_troubles WHERE subject = $subject;

-- name: troubles
SELECT subject, code, figures FROM exchange_troubles ORDER BY subject;

-- name: ledger
-- Pruned to a row for what the server holds under each key, and one for any rejection since.
DELETE FROM dhis2_values AS earlier USING dhis2_values AS later
WHERE earlier.destination = $destination AND later.destination = $destination
    AND earlier."dataElement" = later."dataElement" AND earlier.period = later.period
    AND earlier."orgUnit" = later."orgUnit"
    AND earlier."categoryOptionCombo" = later."categoryOptionCombo"
    AND earlier.turn < later.turn AND (later.error IS NULL OR earlier.error IS NOT NULL);
SELECT * EXCLUDE (destination, turn) FROM dhis2_values WHERE destination = $destination;

-- name: next_turn
SELECT coalesce(max(turn), 0) + 1 FROM dhis2_values;

-- name: note_values
DELETE FROM dhis2_values WHERE turn = $turn;
INSERT INTO dhis2_values BY NAME
SELECT $destination AS destination, $turn AS turn, $as_of AS as_of, * FROM incoming;

-- name: is_settled
FROM dhis2_settled WHERE inputs = $inputs AND next_due > $as_of;

-- name: unsettle
DELETE FROM dhis2_settled;

-- name: settle
INSERT INTO dhis2_settled VALUES ($inputs, $next_due);
