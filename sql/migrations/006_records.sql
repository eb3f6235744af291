-- A register's lines, which need no score or date, and the later steps of care.

ALTER TABLE screening_rows ALTER score DROP NOT NULL;
ALTER TABLE screening_rows ALTER screened_on DROP NOT NULL;
ALTER TABLE screening_rows ADD sputum BOOLEAN;
ALTER TABLE screening_rows ADD clinical_diagnosis BOOLEAN;
ALTER TABLE screening_rows ADD treatment BOOLEAN;
