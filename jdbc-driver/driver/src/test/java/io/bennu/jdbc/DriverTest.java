package io.bennu.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class DriverTest {
  @Test
  void propertyInfoShowsWhatIsGivenAndWhatMayBe() throws SQLException {
    Properties given = new Properties();
    given.setProperty("schema", "shop");
    Map<String, DriverPropertyInfo> byName = Arrays.stream(
            new BennuDriver().getPropertyInfo("jdbc:bennu:mem:a;mode=phoenix", given))
        .collect(Collectors.toMap(info -> info.name, info -> info));

    assertThat(byName.get("schema").value).isEqualTo("shop");
    assertThat(byName.get("Mode").value).isEqualTo("phoenix");
    assertThat(byName.get("Mode").choices).containsExactly("bennu", "phoenix");
    assertThat(byName.get("Insert").value).isEqualTo("insert");
    assertThat(byName.get("TenantId").value).isNull();
  }

  @Test
  void dataSourceConnectsAfterItWasSerialized() throws Exception {
    BennuDataSource source =
        new BennuDataSource("jdbc:bennu:mem:" + UUID.randomUUID() + ";schema=s");
    source.setUser("ann");
    source.setLoginTimeout(3);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(source);
    }
    BennuDataSource copy = (BennuDataSource)
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();

    try (Connection connection = copy.getConnection()) {
      assertThat(connection.getSchema()).isEqualTo("S");
      assertThat(connection.getMetaData().getUserName()).isEqualTo("ann");
    }
    assertThatThrownBy(new BennuDataSource()::getConnection).hasMessageContaining("setUrl");
  }
}
