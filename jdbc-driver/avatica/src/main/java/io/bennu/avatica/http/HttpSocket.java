package io.bennu.avatica.http;

import io.bennu.rpc.net.CarrierSocket;
import io.bennu.rpc.net.Endpoint;
import io.bennu.rpc.wire.SocketSettings;
import io.bennu.rpc.wire.Spinner;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.net.Socket;
import java.net.SocketException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.impl.io.HttpService;
import org.apache.hc.core5.http.io.support.BasicHttpServerExpectationDecorator;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.HttpProcessorBuilder;
import org.apache.hc.core5.http.protocol.ResponseConnControl;
import org.apache.hc.core5.http.protocol.ResponseContent;
import org.apache.hc.core5.io.Closer;

/**
 * One client's socket. Its own thread reads a request, runs it and writes the response, so nothing
 * is handed from one thread to another.
 */
final class HttpSocket {
  /**
   * For a head. A stranger's has room for a browser's cookies, and any other for a request in it.
   */
  private static final int STRANGERS_HEAD_BYTES = 16 << 10;

  private static final int HEAD_BYTES = 80 << 10;

  /** A body must move at 10 KB a second. */
  private static final long NANOS_PER_BYTE = TimeUnit.MICROSECONDS.toNanos(100);

  private static final long NEVER = Long.MAX_VALUE;

  private final HttpFront front;
  private final CarrierSocket socket;
  private final String client;
  private final MeteredConnection http = new MeteredConnection();
  private final HangUpWatch watch;
  private final long patience;
  private final long opened = System.nanoTime();
  private boolean secure;
  private volatile boolean kept;

  /** In nanoseconds since it was opened. A timeout on the socket would bound only each read. */
  private volatile long deadline;

  HttpSocket(HttpFront front, CarrierSocket socket) {
    this.front = front;
    this.socket = socket;
    client = socket.getInetAddress().getHostAddress();
    watch = new HangUpWatch(http);
    patience = front.limits.patience().toNanos();
    deadline = patience;
  }

  /** Returns when the socket has ended. */
  void serve(Handler handler) {
    try (socket) {
      SocketSettings.apply(socket);
      SSLContext tls = front.endpoint().tls();
      secure = socket.peek() == Endpoint.TLS_HANDSHAKE;
      if (secure != (tls != null)) {
        refuse(
            secure ? "This port has no TLS. Use http://" : "This port has only TLS. Use https://");
      } else if (tls == null) {
        answerAll(socket, handler);
      } else {
        try (Socket layered = tls.getSocketFactory().createSocket(socket, null, true)) {
          try {
            answerAll(layered, handler);
          } finally {
            // Closing TLS writes to a peer that may not be reading.
            deadline = age() + patience;
          }
        }
      }
    } catch (IOException | HttpException e) {
      HttpFront.LOG.log(Level.DEBUG, "A connection has ended", e);
    }
  }

  private void refuse(String line) throws IOException {
    socket.getOutputStream().write(HttpFront.lastWords("403 Forbidden", line));
    socket.shutdownOutput();
    // Closing over unread bytes would reset the connection, and the client might lose the answer.
    socket.getInputStream().transferTo(OutputStream.nullOutputStream());
  }

  private void answerAll(Socket layered, Handler handler) throws IOException, HttpException {
    http.bind(layered);
    HttpService service = new HttpService(
        HttpProcessorBuilder.create()
            .addAll(new ResponseContent(), new ResponseConnControl())
            .build(),
        new BasicHttpServerExpectationDecorator((request, trigger, context) -> {
          Response response = answer(request, handler);
          deadline = age() + patience + response.length() * NANOS_PER_BYTE;
          trigger.submitResponse(response.message);
        }));
    Spinner spinner = new Spinner();
    InputStream in = socket.getInputStream();
    while (http.isOpen()) {
      spinner.spin(in::available);
      allowHead();
      service.handleRequest(http, HttpCoreContext.create());
      deadline = kept ? NEVER : age() + patience;
    }
  }

  private Response answer(ClassicHttpRequest message, Handler handler) throws IOException {
    deadline = age() + patience;
    boolean allowed = SameSite.allows(message, secure, front.hasUsers)
        && (socket.getInetAddress().isLoopbackAddress() || front.hasUsers.getAsBoolean());
    boolean stranger = !allowed || isStranger();
    try (Body body =
        stranger ? Body.ofStranger() : new Body(front.limits.bodyBytes(), front.heldBytes)) {
      body.read(message.getEntity(), bytes -> {
        allowHead();
        if (!stranger) {
          allowTimeFor(bytes);
        }
      });
      if (!allowed) {
        return Response.text(
            HttpStatus.SC_FORBIDDEN,
            "Bennu answers no request from another origin, and until it has users, only its own"
                + " machine's requests for localhost or 127.0.0.1");
      }
      commitToAnswer();
      return handler.answer(new Request(message, body, this));
    } catch (RuntimeException | VirtualMachineError e) {
      HttpFront.LOG.log(Level.ERROR, "A request failed unexpectedly", e);
      return Response.text(
          HttpStatus.SC_INTERNAL_SERVER_ERROR, "The server failed. Its log has the details");
    } finally {
      watch.end();
    }
  }

  /** Avatica's client repeats a request that got no answer, so none may run on a closed socket. */
  private synchronized void commitToAnswer() throws SocketException {
    if (socket.isClosed()) {
      throw new SocketException("Closed before its request was run");
    }
    deadline = NEVER;
  }

  private boolean isStranger() {
    return !kept && front.hasUsers.getAsBoolean() && !front.trusted.contains(client);
  }

  /** Or as much for the trailer, which may follow any part of a body. */
  private void allowHead() {
    http.allow(isStranger() ? STRANGERS_HEAD_BYTES : HEAD_BYTES);
  }

  private void allowTimeFor(int bytes) {
    deadline = Math.min(deadline + bytes * NANOS_PER_BYTE, age() + patience);
  }

  /** In nanoseconds. */
  long age() {
    return System.nanoTime() - opened;
  }

  String client() {
    return client;
  }

  boolean isSecure() {
    return secure;
  }

  void onHangUp(Runnable stop) {
    watch.begin(stop);
  }

  void trustHost() {
    front.trusted.add(client);
  }

  void keep() {
    if (!kept) {
      trustHost();
      if (secure) {
        socket.readFar();
      }
      kept = true;
    }
  }

  /** Whether closing it would stop no work, and end no client's session. */
  boolean isDispensable() {
    return !kept && deadline != NEVER;
  }

  synchronized boolean closeIfDispensable() {
    boolean dispensable = isDispensable();
    if (dispensable) {
      close();
    }
    return dispensable;
  }

  /** For the watching thread. */
  void inspect() {
    synchronized (this) {
      if (age() > deadline) {
        close();
      }
    }
    watch.check();
  }

  /** Any thread. It closes the socket beneath TLS, as closing that could wait for the peer. */
  void close() {
    Closer.closeQuietly(socket);
  }
}
