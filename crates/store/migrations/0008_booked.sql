-- Finds the ERP's bills by what they are, whichever supplier it has them under.
CREATE INDEX past_invoices_booked ON past_invoices (total, number_key) WHERE arrival = 0;
