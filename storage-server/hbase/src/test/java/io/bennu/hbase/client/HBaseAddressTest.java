package io.bennu.hbase.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.BennuException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("hbase")
class HBaseAddressTest {
  @ParameterizedTest
  @CsvSource(delimiterString = " -> ", textBlock = """
      hbase -> |||||bennu
      hbase: -> |||||bennu
      hbase:?namespace=a_1 -> |||||a_1
      hbase:zk -> zk|||||bennu
      hbase:a,b.c,10.0.0.1:2182 -> a,b.c,10.0.0.1|2182||||bennu
      hbase:a:1,b:2:/h -> a:1,b|2|/h|||bennu
      hbase:a\\:1,b\\:2::/h/ -> a:1,b|2|/h|||bennu
      hbase:[::1]:5:/ -> [::1]|5|/|||bennu
      hbase:a:5/h -> a|5|/h|||bennu
      hbase:::/h -> ||/h|||bennu
      hbase:a:5:/h:me/host@R.ORG:/etc/me.keytab?namespace=x -> a|5|/h|me/host@R.ORG|/etc/me.keytab|x
      hbase:a:5:me@R:C:\\my keys\\k -> a|5||me@R|C:\\my keys\\k|bennu
      hbase:a:5:/h:007@R:k -> a|5|/h|007@R|k|bennu
      hbase:a:me@R:/k -> a|||me@R|/k|bennu
      """)
  void readsEachPart(String text, String parts) {
    HBaseAddress address = HBaseAddress.parse(text);
    HBaseAddress.Cluster at = address.cluster();
    assertThat(String.join(
            "|",
            at.hosts(),
            at.port(),
            at.znode(),
            at.principal(),
            at.keytab(),
            address.namespace()))
        .isEqualTo(parts);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hbase:a:0",
        "hbase:a:65536",
        "hbase:a:99999999999,b",
        "hbase:a:port",
        "hbase:a,,b",
        "hbase://a:5",
        "hbase:a:5:/h:me@R",
        "hbase:a?namespace=",
        "hbase:a?namespace=a:b",
        "hbase:a?namespace=hbase",
        "hbase:a?other=1",
        "hbase:a b",
        "hbase:a:5:/h//i"
      })
  void refusesAnythingElse(String text) {
    assertThatThrownBy(() -> HBaseAddress.parse(text))
        .isInstanceOf(BennuException.class)
        .hasMessageContaining("Write jdbc:bennu:hbase:HOST");
  }
}
