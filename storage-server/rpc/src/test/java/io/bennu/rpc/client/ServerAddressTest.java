package io.bennu.rpc.client;

import static io.bennu.rpc.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.error.SqlError;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerAddressTest {
  @ParameterizedTest
  @CsvSource({
    "//localhost, localhost, 7477",
    "//db_1.example:65535/, db_1.example, 65535",
    "//[::1], [::1], 7477",
    "//[fe80::1%eth0]:9, [fe80::1%eth0], 9"
  })
  void parses(String address, String host, int port) {
    assertThat(ServerAddress.parse(address)).isEqualTo(new ServerAddress(host, port));
  }

  @ParameterizedTest
  @ValueSource(strings = {"//", "//:1", "//h:", "//h:0", "//h:65536", "//h:x", "//::1", "//h/db"})
  void refuses(String address) {
    assertFails(SqlError.CANNOT_CONNECT, () -> ServerAddress.parse(address))
        .contains(address, "HOST:PORT");
  }

  @ParameterizedTest
  @ValueSource(strings = {"//u:secret@h", "//h?password=secret", "//h:1/password=secret"})
  void repeatsNothingThatMayBeAPassword(String address) {
    assertFails(SqlError.CANNOT_CONNECT, () -> ServerAddress.parse(address))
        .contains("HOST:PORT")
        .doesNotContain("secret");
  }
}
