package io.bennu.avatica;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.calcite.avatica.remote.JsonService;

/** One request on a socket of its own, with exactly the headers given. */
@SuppressWarnings("ArrayRecordComponent") // Responses are never compared.
record Http(int status, byte[] body) {
  /** Sends the request, and leaves the answer to the caller. */
  static Socket begin(int port, String method, byte[] body, String... headers) throws IOException {
    Socket socket = new Socket(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
    OutputStream out = socket.getOutputStream();
    String head =
        method + " / HTTP/1.1\r\nConnection: close\r\nContent-Length: " + body.length + "\r\n";
    out.write(Arrays.stream(headers)
        .collect(Collectors.joining("\r\n", head, "\r\n\r\n"))
        .getBytes(UTF_8));
    out.write(body);
    return socket;
  }

  static Http send(int port, String method, byte[] body, String... headers) throws IOException {
    try (Socket socket = begin(port, method, body, headers)) {
      byte[] response = socket.getInputStream().readAllBytes();
      String text = new String(response, ISO_8859_1);
      return new Http(
          Integer.parseInt(text.substring(9, 12)),
          Arrays.copyOfRange(response, text.indexOf("\r\n\r\n") + 4, response.length));
    }
  }

  JsonNode json() throws IOException {
    return JsonService.MAPPER.readTree(body);
  }
}
