-- Run once by psql, when compose.yaml first starts PostgreSQL.
\set console_password `cat /run/secrets/console_password`
\set worker_password `cat /run/secrets/worker_password`
CREATE ROLE countersign LOGIN PASSWORD :'console_password';
CREATE ROLE countersign_worker LOGIN PASSWORD :'worker_password';
CREATE DATABASE countersign OWNER countersign;
