package io.bennu.avatica;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bennu.api.io.ByteWriter;
import io.bennu.avatica.http.Handler;
import io.bennu.avatica.http.Request;
import io.bennu.avatica.http.Response;
import io.bennu.avatica.stock.Client;
import io.bennu.avatica.stock.ClientKind;
import io.bennu.avatica.stock.Serialization;
import io.bennu.avatica.stock.SocketLogin;
import io.bennu.avatica.stock.StockService;
import io.bennu.avatica.thin.Call;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;

/** Answers the HTTP requests of one socket, in the protocol and format that each came in. */
final class Router implements Handler {
  private final ThinEndpoint thin;
  private final StockService stock;
  private final SocketLogin login;

  Router(ThinEndpoint thin, StockService stock, SocketLogin login) {
    this.thin = thin;
    this.stock = stock;
    this.login = login;
  }

  @Override
  public Response answer(Request request) {
    if (!request.method().equals("POST")) {
      boolean looking = request.method().matches("GET|HEAD");
      return Response.text(
              looking ? HttpStatus.SC_OK : HttpStatus.SC_METHOD_NOT_ALLOWED,
              "This is Bennu's Avatica server. POST a request, in JSON or Protocol Buffers")
          .header("Allow", "GET, HEAD, POST");
    }
    Response response = request.header(HttpHeaders.CONTENT_TYPE).equals(Call.CONTENT_TYPE)
        ? answerThin(request)
        : answerStock(request);
    if (thin.hasSession() || login.wasAdmitted()) {
      // If an idle socket were closed, its client could not tell if its next write had been run.
      request.keepSocket();
    }
    return response;
  }

  private Response answerThin(Request request) {
    request.onHangUp(thin::close);
    try (RequestTurn turn = new RequestTurn()) {
      ByteWriter reply = thin.answer(() -> turn.admit(request.body()), request.client());
      return Response.of(HttpStatus.SC_OK, Call.CONTENT_TYPE, reply.array(), reply.size());
    }
  }

  private Response answerStock(Request request) {
    Thread worker = Thread.currentThread();
    request.onHangUp(() -> stock.cancel(worker));
    login.present(request.basicLogin());
    String inHeader = request.header("request");
    byte[] start = inHeader.isEmpty() ? request.bodyStart() : inHeader.getBytes(ISO_8859_1);
    Serialization format = Serialization.of(start);
    ClientKind kind = ClientKind.of(request.header(HttpHeaders.USER_AGENT));
    String type = format.contentType().toString();
    try (RequestTurn turn = new RequestTurn()) {
      byte[] body = inHeader.isEmpty() ? turn.admit(request.body()) : start;
      Client client = new Client(kind, format, login);
      return Response.of(
          HttpStatus.SC_OK,
          type,
          format.write(stock.answer(format.read(body), request.target(), client)));
    } catch (RuntimeException | VirtualMachineError e) {
      // Never 503, after which clients send the request again, though it may have been a write.
      Response failure =
          Response.of(HttpStatus.SC_INTERNAL_SERVER_ERROR, type, format.write(stock.error(e)));
      return login.needsChallenge(kind) ? failure.askingForLogin() : failure;
    }
  }

  @Override
  public void socketClosed() {
    login.socketClosed();
    thin.close();
  }
}
