package io.bennu.conformance.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.avatica.stock.Client;
import io.bennu.avatica.stock.ClientKind;
import io.bennu.avatica.stock.Serialization;
import io.bennu.avatica.stock.SocketLogin;
import io.bennu.avatica.stock.StockService;
import io.bennu.jdbc.ServedConnection;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;

/**
 * An input is the requests of one of Apache's Avatica clients, in JSON or Protocol Buffers. Each
 * gets an answer or a deliberate error.
 */
final class AvaticaTarget implements FuzzTarget {
  private static final String OPEN = "openConnection', 'info': {'schema': ''}";
  private static final String HANDLE = "'statementHandle': {'connectionId': 'c', 'id': 1}";

  /** Each line is a request's name and its fields, with the quotes of JSON written as single. */
  private static final List<String> TALKS = List.of("""
      createStatement'
      prepareAndExecute', 'statementId': 1, 'sql': 'SELECT * FROM t', 'maxRowCount': -1, 'maxRowsInFirstFrame': 2
      fetch', 'statementId': 1, 'offset': 2, 'fetchMaxRowCount': 3
      closeStatement', 'statementId': 1""", """
      prepare', 'sql': 'UPSERT INTO t (k, n, x, d, ts, b, a) VALUES (?, ?, ?, ?, ?, ?, ?)', 'maxRowCount': -1
      execute', %s, 'maxRowCount': 1, 'parameterValues': [{'type': 'STRING', 'value': 'k'}, \
      {'type': 'INTEGER', 'value': 1}, {'type': 'DOUBLE', 'value': 2.5}, {'type': 'NUMBER', 'value': 1.25}, \
      {'type': 'JAVA_SQL_TIMESTAMP', 'value': 10000000000}, {'type': 'BYTE_STRING', 'value': 'AQI='}, \
      {'type': 'ARRAY', 'componentType': 'INTEGER', 'value': [1, 2]}]""".formatted(HANDLE), """
      prepare', 'sql': 'UPSERT INTO u VALUES (?, ?)', 'maxRowCount': -1
      executeBatch', 'statementId': 1, 'parameterValues': [[{'type': 'INTEGER', 'value': 9}, {'type': 'STRING', 'value': 'nine'}]]""", """
      connectionSync', 'connProps': {'connProps': 'connPropsImpl', 'autoCommit': false, 'transactionIsolation': 8, 'dirty': true}
      createStatement'
      prepareAndExecuteBatch', 'statementId': 1, 'sqlCommands': ['DELETE FROM u']
      rollback'
      commit'
      closeConnection'""", """
      getTables', 'tableNamePattern': 'T%', 'typeList': ['TABLE']
      getColumns', 'tableNamePattern': 'U'
      getSchemas'
      databaseProperties'""");

  @Override
  public List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (String talk : TALKS) {
      List<byte[]> json = Stream.concat(Stream.of(OPEN), talk.lines())
          .map(line ->
              "{'request': '" + line + (line.contains(HANDLE) ? "}" : ", 'connectionId': 'c'}"))
          .map(request -> request.replace('\'', '"').getBytes(UTF_8))
          .toList();
      List<byte[]> protobuf = new ArrayList<>();
      for (byte[] body : json) {
        protobuf.add(new ProtobufTranslationImpl()
            .serializeRequest(JsonService.MAPPER.readValue(body, Service.Request.class)));
      }
      seeds.add(Requests.join(json.stream()));
      seeds.add(Requests.join(protobuf.stream()));
    }
    return seeds;
  }

  @Override
  public boolean accepts(byte[] input) throws SQLException {
    boolean accepted = true;
    try (Trial trial = new Trial(Sample.IMAGE)) {
      try (StockService service = new StockService(trial.database, "", Duration.ofHours(1))) {
        trial.stopIfSlow(service::close);
        SocketLogin login = new SocketLogin(trial.database);
        login.present(Trial.CLIENT);
        for (byte[] body : Requests.split(input)) {
          Serialization format = Serialization.of(body);
          try {
            var unused = format.write(
                service.answer(format.read(body), "/", new Client(ClientKind.JAVA, format, login)));
          } catch (RuntimeException e) {
            Trial.assertDeliberate(ServedConnection.failure(e));
            accepted = false;
          }
        }
      }
      trial.assertSound();
    }
    return accepted;
  }
}
