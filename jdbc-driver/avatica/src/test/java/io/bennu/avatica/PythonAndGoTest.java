package io.bennu.avatica;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Types;
import java.util.Arrays;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.proto.Responses;
import org.junit.jupiter.api.Test;

/**
 * The messages of python-phoenixdb and Avatica Go, and the fields in which they look for answers.
 */
class PythonAndGoTest extends Served {
  private static final String PYTHON = "python-requests/2.32";
  private static final String GO = "Go-http-client/1.1";

  private String agent;

  private ByteString post(Message request) throws IOException {
    byte[] body = Common.WireMessage.newBuilder()
        .setName(request.getClass().getName())
        .setWrappedMessage(request.toByteString())
        .build()
        .toByteArray();
    Http response =
        Http.send(server.port(), "POST", body, "Host: 127.0.0.1", "User-Agent: " + agent);
    return Common.WireMessage.parseFrom(response.body()).getWrappedMessage();
  }

  private void open(String client) throws IOException {
    agent = client;
    post(Requests.OpenConnectionRequest.newBuilder().setConnectionId("c").build());
  }

  private Common.StatementHandle prepare(String sql) throws IOException {
    return Responses.PrepareResponse.parseFrom(post(Requests.PrepareRequest.newBuilder()
            .setConnectionId("c")
            .setSql(sql)
            .build()))
        .getStatement();
  }

  private ByteString execute(Common.StatementHandle handle, Common.TypedValue.Builder... values)
      throws IOException {
    Requests.ExecuteRequest.Builder request =
        Requests.ExecuteRequest.newBuilder().setStatementHandle(handle).setHasParameterValues(true);
    Arrays.stream(values).forEach(request::addParameterValues);
    return post(request.build());
  }

  private Responses.ResultSetResponse query(String sql) throws IOException {
    return Responses.ExecuteResponse.parseFrom(execute(prepare(sql))).getResults(0);
  }

  private static Common.TypedValue.Builder value(Common.Rep type, long number) {
    return Common.TypedValue.newBuilder().setType(type).setNumberValue(number);
  }

  @Test
  void pythonKnowsAnArrayByPhoenixsCodeAndMarksNullsByAFlag() throws Exception {
    given("CREATE TABLE t (k TINYINT PRIMARY KEY, a BIGINT ARRAY)");
    open(PYTHON);
    assertThat(query("SELECT a FROM t")
            .getSignature()
            .getColumns(0)
            .getType()
            .getComponent()
            .getId())
        .isEqualTo(Types.BIGINT);
    Common.StatementHandle upsert = prepare("UPSERT INTO t VALUES (?, ?)");
    assertThat(upsert.getSignature().getParameters(1).getParameterType())
        .isEqualTo(3000 + Types.BIGINT);
    Common.TypedValue.Builder array = value(Common.Rep.ARRAY, 0)
        .addArrayValue(value(Common.Rep.LONG, 5))
        .addArrayValue(Common.TypedValue.newBuilder().setNull(true));
    execute(upsert, value(Common.Rep.BYTE, 1), array);
    assertThat(
            Responses.ErrorResponse.parseFrom(execute(upsert, value(Common.Rep.BYTE, 300), array))
                .getSqlState())
        .isEqualTo("22003");
    assertThat(stored("SELECT k, a[1], a[2] FROM t")).containsExactly("1 | 5 | null");
    assertThat(Responses.ErrorResponse.parseFrom(execute(prepare("SELECT a FROM t")))
            .getErrorMessage())
        .contains("column A holds a NULL");
  }

  @Test
  void goGetsAnArrayAsText() throws Exception {
    open(GO);
    Responses.ResultSetResponse result = query("SELECT ARRAY[1, NULL]");
    assertThat(result.getSignature().getColumns(0).getType().getName()).isEqualTo("VARCHAR");
    assertThat(result.getFirstFrame().getRows(0).getValue(0).getScalarValue().getStringValue())
        .isEqualTo(stored("SELECT ARRAY[1, NULL]").get(0));
  }

  @Test
  void sqlAlchemyFindsATypeIdThatItKnows() throws Exception {
    given("CREATE TABLE t (k UNSIGNED_INT PRIMARY KEY, b BINARY(2), u UUID, a DATE ARRAY, j JSON)");
    try (Connection connection = thin()) {
      assertThat(column(connection.getMetaData().getColumns(null, "", "T", null), "TYPE_ID"))
          .containsExactly("4", "-3", "12", "12", "12");
    }
  }

  @Test
  void pythonGetsKeysBySyncingResults() throws Exception {
    givenNumbers(0, 1);
    open(PYTHON);
    post(Requests.CreateStatementRequest.newBuilder().setConnectionId("c").build());
    Common.MetaDataOperationArgument.Builder none = Common.MetaDataOperationArgument.newBuilder()
        .setType(Common.MetaDataOperationArgument.ArgumentType.NULL);
    post(Requests.SyncResultsRequest.newBuilder()
        .setConnectionId("c")
        .setStatementId(1)
        .setState(Common.QueryState.newBuilder()
            .setType(Common.StateType.METADATA)
            .setOp(Common.MetaDataOperation.GET_PRIMARY_KEYS)
            .setHasOp(true)
            .setHasArgs(true)
            .addArgs(none)
            .addArgs(none)
            .addArgs(Common.MetaDataOperationArgument.newBuilder().setStringValue("N")))
        .build());
    Common.Frame keys = Responses.FetchResponse.parseFrom(post(Requests.FetchRequest.newBuilder()
            .setConnectionId("c")
            .setStatementId(1)
            .build()))
        .getFrame();
    assertThat(keys.getRows(0).getValue(3).getScalarValue().getStringValue()).isEqualTo("K");
  }

  @Test
  void pythonGetsDatesAsDays() throws Exception {
    open(PYTHON);
    Responses.ResultSetResponse result = query("SELECT CAST('1969-12-31 10:00:00' AS DATE)");
    assertThat(result.getSignature().getColumns(0).getType().getId()).isEqualTo(Types.DATE);
    assertThat(result.getFirstFrame().getRows(0).getValue(0).getScalarValue().getNumberValue())
        .isEqualTo(-1);
  }

  @Test
  void goReadsByTypeNameAndColumnName() throws Exception {
    given(
        "CREATE TABLE t (k UNSIGNED_INT PRIMARY KEY, f FLOAT, n DECIMAL(9, 2), d DATE, v VARCHAR)",
        "UPSERT INTO t VALUES (1, 0.5, 1.50, '1970-01-02 00:00:01', NULL)");
    open(GO);
    Responses.DatabasePropertyResponse properties = Responses.DatabasePropertyResponse.parseFrom(
        post(Requests.DatabasePropertyRequest.newBuilder().setConnectionId("c").build()));
    assertThat(properties.getPropsList())
        .anyMatch(each -> each.getValue().getStringValue().equals("Bennu"));
    Responses.ResultSetResponse result = query("SELECT k AS id, f, n, d, v FROM t");
    assertThat(result.getSignature().getColumnsList())
        .map(column -> column.getColumnName() + " " + column.getType().getName())
        .containsExactly("ID INTEGER", "F FLOAT", "N DECIMAL", "D TIMESTAMP", "V VARCHAR");
    Common.Row row = result.getFirstFrame().getRows(0);
    assertThat(row.getValue(1).getScalarValue().getDoubleValue()).isEqualTo(0.5);
    assertThat(row.getValue(2).getScalarValue().getStringValue()).isEqualTo("1.50");
    assertThat(row.getValue(3).getScalarValue().getNumberValue()).isEqualTo(86_401_000);
    assertThat(row.getValue(4).getScalarValue().getType()).isEqualTo(Common.Rep.NULL);
    assertThat(prepare("SELECT k FROM t WHERE d = ?")
            .getSignature()
            .getParameters(0)
            .getTypeName())
        .isEqualTo("TIMESTAMP");
  }

  @Test
  void goGetsTheDefaultIsolationBackAfterATransactionThatChoseOne() throws Exception {
    open(GO);
    for (int level : new int[] {Connection.TRANSACTION_SERIALIZABLE, 0}) {
      ByteString answer = post(Requests.ConnectionSyncRequest.newBuilder()
          .setConnectionId("c")
          .setConnProps(Common.ConnectionProperties.newBuilder()
              .setHasAutoCommit(true)
              .setAutoCommit(level == 0)
              .setTransactionIsolation(level))
          .build());
      assertThat(Responses.ConnectionSyncResponse.parseFrom(answer)
              .getConnProps()
              .getTransactionIsolation())
          .isEqualTo(Math.max(level, Connection.TRANSACTION_READ_COMMITTED));
    }
  }
}
