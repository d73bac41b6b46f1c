module com.example.host {
  requires dev.driftless.cdc;
  requires dev.driftless.core;
  requires dev.driftless.hashing;
  requires dev.driftless.jdbc;
  requires dev.driftless.transport;
  requires java.sql;
}
