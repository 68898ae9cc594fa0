package io.bennu.avatica.thin;

import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteReader;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import io.bennu.rpc.net.CarrierSocket;
import io.bennu.rpc.net.ClientTls;
import io.bennu.rpc.wire.SocketSettings;
import io.bennu.rpc.wire.Spinner;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.io.Closer;

/** One socket to a server. A request is never sent twice. Any thread may close it. */
final class HttpLink implements AutoCloseable {
  private static final ContentType TYPE = ContentType.create(Call.CONTENT_TYPE);
  private static final Http1Config CONFIG =
      Http1Config.custom().setMaxLineLength(8192).setMaxHeaderCount(100).build();
  private static final int LONGEST_REFUSAL = 300;

  private final String authority;
  private final Spinner spinner = new Spinner();
  private final CarrierSocket socket = new CarrierSocket();
  private final DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(CONFIG);

  /** A response: its rows, and the rest. */
  record Response(List<Batch> batches, Reply reply) {}

  HttpLink(ThinRoute route, Duration timeout) throws IOException {
    authority = route.server().getAuthority();
    try {
      SocketSettings.apply(socket);
      socket.connect(route.address(), millis(timeout));
      setTimeout(timeout);
      ClientTls tls = route.tls();
      http.bind(tls == null ? socket : tls.secure(socket, route.server().getHost()));
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private static int millis(Duration timeout) {
    return (int) Math.min(Integer.MAX_VALUE, timeout.toMillis());
  }

  /** For each wait for the server; zero is none. */
  void setTimeout(Duration timeout) throws IOException {
    socket.setSoTimeout(millis(timeout));
  }

  Response post(byte[] call) throws IOException {
    ClassicHttpRequest request = new BasicClassicHttpRequest("POST", null, null, "/");
    request.addHeader(HttpHeaders.HOST, authority);
    request.addHeader(HttpHeaders.CONTENT_TYPE, Call.CONTENT_TYPE);
    request.addHeader(HttpHeaders.CONTENT_LENGTH, call.length);
    request.setEntity(new ByteArrayEntity(call, TYPE));
    try {
      http.sendRequestHeader(request);
      http.sendRequestEntity(request);
      http.flush();
      spinner.spin(socket.getInputStream()::available);
      ClassicHttpResponse response = http.receiveResponseHeader();
      if (response == null) {
        throw new IOException("the server closed the connection");
      }
      http.receiveResponseEntity(response);
      return read(response);
    } catch (HttpException | BennuException e) {
      throw new IOException("the answer is not in Bennu's protocol", e);
    }
  }

  private static Response read(ClassicHttpResponse response) throws IOException, HttpException {
    HttpEntity entity = response.getEntity();
    if (entity == null || !Call.CONTENT_TYPE.equals(entity.getContentType())) {
      int status = response.getCode();
      boolean refused =
          status == HttpStatus.SC_FORBIDDEN || status == HttpStatus.SC_TOO_MANY_REQUESTS;
      throw new IOException(
          refused && entity != null
              ? EntityUtils.toString(entity, LONGEST_REFUSAL).strip()
              : "HTTP status " + status
                  + " came from something that is not this version of Bennu's Avatica server");
    }
    // The batches keep referring to these bytes.
    ByteReader in = new ByteReader(body(entity));
    List<Batch> batches = new ArrayList<>(1);
    while (in.getBoolean()) {
      batches.add(BatchCodec.read(in, Integer.MAX_VALUE - 1));
    }
    return new Response(batches, Reply.CODEC.read(in));
  }

  private static byte[] body(HttpEntity entity) throws IOException {
    long length = entity.getContentLength();
    if (length < 0 || length > Integer.MAX_VALUE) {
      throw new IOException("the answer does not say how long it is");
    }
    byte[] body = new byte[(int) length];
    new DataInputStream(entity.getContent()).readFully(body);
    return body;
  }

  @Override
  public void close() {
    Closer.closeQuietly(socket);
  }
}
