package io.bennu.bench;

import java.sql.SQLException;
import java.util.List;
import org.apache.calcite.avatica.jdbc.JdbcMeta;
import org.apache.calcite.avatica.remote.Driver.Serialization;
import org.apache.calcite.avatica.remote.LocalService;
import org.apache.calcite.avatica.server.HttpServer;
import org.apache.calcite.avatica.server.ServerCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** Avatica's own server in front of H2 in memory, as a process that prints its address. */
final class StockAvaticaServer {
  private StockAvaticaServer() {}

  public static void main(String[] args) throws SQLException, InterruptedException {
    ServerCustomizer<Server> loopback =
        server -> ((ServerConnector) server.getConnectors()[0]).setHost("127.0.0.1");
    HttpServer server = new HttpServer.Builder<Server>()
        .withPort(0)
        .withServerCustomizers(List.of(loopback), Server.class)
        .withHandler(
            new LocalService(new JdbcMeta("jdbc:h2:mem:race;DB_CLOSE_DELAY=-1")),
            Serialization.PROTOBUF)
        .build();
    server.start();
    System.out.println("http://127.0.0.1:" + server.getPort());
    server.join();
  }
}
