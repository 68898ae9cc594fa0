package io.bennu.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class WireFormatPageTest extends ServedMock {
  private static final Pattern LINE =
      Pattern.compile("^(client|server) ((?: [0-9a-f?]{2})+)", Pattern.MULTILINE);

  @Test
  void theExchangeOnThePageIsWhatAServerDoes() throws Exception {
    List<MatchResult> lines = LINE.matcher(Files.readString(Path.of("../../docs/wire-format.md")))
        .results()
        .toList();
    assertThat(lines).isNotEmpty();
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      socket.setSoTimeout((int) Fixtures.PATIENCE.toMillis());
      for (MatchResult line : lines) {
        String digits = line.group(2).replace(" ", "");
        if (line.group(1).equals("client")) {
          socket.getOutputStream().write(HexFormat.of().parseHex(digits));
        } else {
          byte[] answer = socket.getInputStream().readNBytes(digits.length() / 2);
          assertThat(HexFormat.of().formatHex(answer)).matches(digits.replace('?', '.'));
        }
      }
    }
  }
}
