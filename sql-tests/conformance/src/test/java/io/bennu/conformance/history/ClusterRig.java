package io.bennu.conformance.history;

import io.bennu.api.key.Key;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.row.Markers;
import io.bennu.cluster.wire.Service;
import io.bennu.conformance.Sql;
import io.bennu.conformance.cluster.SimulatedClient;
import io.bennu.conformance.cluster.SimulatedCluster;
import io.bennu.conformance.cluster.SimulatedRegion;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;

/** A simulated cluster with one client process, on a clock that starts at 1000. */
abstract class ClusterRig {
  @AutoClose
  final Simulation simulation = new Simulation(0);

  final SimulatedCluster cluster = simulation.cluster;
  private final List<Server> servers = new ArrayList<>();
  final Server server;
  final SimulatedClient client;

  ClusterRig() throws SQLException {
    simulation.setTime(1_000);
    server = process();
    client = simulation.client;
  }

  /** One more client process. */
  Server process() throws SQLException {
    servers.add(new Server(simulation, Server.Route.EMBEDDED));
    return servers.get(servers.size() - 1);
  }

  @AfterEach
  void closeProcesses() throws SQLException {
    for (Server each : servers) {
      each.close();
    }
  }

  void sql(String... statements) throws SQLException {
    Sql.run(server.usual(), statements);
  }

  List<String> rows(String query, Object... parameters) throws SQLException {
    return Call.run(server.usual(), query, parameters);
  }

  /** The HBase tables of what is called T. */
  List<String> tables() {
    return cluster.tables().stream().filter(name -> name.startsWith("T-")).toList();
  }

  SimulatedRegion region() {
    return cluster.region(tables().get(0), Key.MIN);
  }

  /** In the first region. */
  List<Cell> cells(String family) {
    List<Cell> cells = new ArrayList<>();
    try (RowReader rows = region().scan(region().range(), false, List.of(family), 0)) {
      while (rows.next()) {
        cells.addAll(Markers.cellsOf(rows, family));
      }
    }
    return cells;
  }

  /** Runs the action before each request of the first process to a service. */
  void before(Service service, Action action) {
    client.beforeEachCall(request -> {
      try {
        if (request[1] == service.letter()) {
          action.run(request);
        }
      } catch (SQLException e) {
        throw new AssertionError(e);
      }
    });
  }

  interface Action {
    void run(byte[] request) throws SQLException;
  }
}
