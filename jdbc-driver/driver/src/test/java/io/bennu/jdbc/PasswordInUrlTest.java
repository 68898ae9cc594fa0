package io.bennu.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PasswordInUrlTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "nowhere;password=hush",
        "ann:hush@host",
        "ann/hush@host",
        "mem:a?user=ann&password=hush",
        "mem:a;user=ann password=hush",
        "mem:a;password=a;hush",
        "mem:a;password=a;hush=1",
        "mem:a;password:hush",
        "mem:a;pwd=hush",
        "tcp://ann:a;hush@host"
      })
  void noErrorRepeatsIt(String rest) {
    SQLException failure = catchThrowableOfType(
        SQLException.class, () -> DriverManager.getConnection("jdbc:bennu:" + rest));
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));

    assertThat(failure.getSQLState()).isEqualTo("08001");
    assertThat(trace.toString()).doesNotContain("hush");
  }

  @Test
  void noMetadataHasIt() throws SQLException {
    String url = "jdbc:bennu:mem:discreet;user=ann;password=hush";
    try (Connection connection = DriverManager.getConnection(url)) {
      DatabaseMetaData about = connection.getMetaData();
      assertThat(about.getURL()).isEqualTo("jdbc:bennu:mem:discreet");
      assertThat(connection + " " + about + connection.getClientInfo()).doesNotContain("hush");
    }
    assertThat(new BennuDriver().getPropertyInfo(url, null))
        .extracting(property -> property.value)
        .contains("ann")
        .doesNotContain("hush");
  }
}
