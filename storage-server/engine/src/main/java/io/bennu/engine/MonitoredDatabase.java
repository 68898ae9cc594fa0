package io.bennu.engine;

import io.bennu.api.Database;

/** A database that a server can watch over. */
public interface MonitoredDatabase extends Database {
  EngineMonitor monitor();
}
