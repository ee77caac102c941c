//! An HTTP/1.1 server written by hand, because it has to misbehave on request.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio::time::sleep;
use tokio_rustls::TlsAcceptor;

use crate::tls::refuse_handshake;
use crate::{Fault, Reply, Request, Site, State};

trait Stream: AsyncRead + AsyncWrite + Unpin {}
impl<T: AsyncRead + AsyncWrite + Unpin> Stream for T {}

fn into_tokio(listener: std::net::TcpListener) -> TcpListener {
    listener.set_nonblocking(true).unwrap();
    TcpListener::from_std(listener).unwrap()
}

pub(crate) async fn count_canary_hits(listener: std::net::TcpListener, state: Arc<State>) {
    let listener = into_tokio(listener);
    while listener.accept().await.is_ok() {
        state.canary_hits.fetch_add(1, Ordering::SeqCst);
    }
}

pub(crate) async fn serve(listener: std::net::TcpListener, tls: Option<TlsAcceptor>, state: Arc<State>) {
    let listener = into_tokio(listener);
    loop {
        let Ok((socket, _)) = listener.accept().await else { continue };
        let Ok(address) = socket.local_addr().map(|local| local.ip()) else { continue };
        *state.connections_by_address.lock().unwrap().entry(address).or_default() += 1;
        if state.lost_addresses.read().unwrap().contains(&address) {
            continue;
        }
        if let Some(&network) = state.tls_faults.read().unwrap().get(&address) {
            tokio::spawn(refuse_handshake(socket, network));
            continue;
        }
        let _ = socket.set_nodelay(true);
        let (tls, state) = (tls.clone(), state.clone());
        tokio::spawn(async move {
            // Failed handshakes and clients that hang up are part of the simulation.
            let _ = match tls {
                Some(tls) => async { converse(tls.accept(socket).await?, &state).await }.await,
                None => converse(socket, &state).await,
            };
        });
    }
}

async fn converse(stream: impl Stream, state: &State) -> io::Result<()> {
    let connection = state.connections.fetch_add(1, Ordering::SeqCst);
    let mut stream = BufReader::new(stream);
    let mut site: Option<Arc<Site>> = None;
    loop {
        let request = read_request(&mut stream, connection).await?;
        let is_generated = state.generator.get().is_some();
        if !is_generated {
            state.log.lock().unwrap().push(request.clone());
        }
        // Generating a site costs more than answering, so it is done once a connection.
        site = site.filter(|site| is_generated && site.host == request.host).or_else(|| state.site(&request.host));
        let reply = site.as_ref().map_or_else(Reply::not_found, |site| site.answer(&request));
        if !reply.delay.is_zero() {
            sleep(reply.delay).await;
        }
        match reply.fault {
            Some(Fault::Drop) => return Ok(()),
            Some(Fault::Stall) => return stream.read_u8().await.map(drop),
            Some(_) => return write_reply(&mut stream, &request, &reply).await,
            None => write_reply(&mut stream, &request, &reply).await?,
        }
    }
}

async fn read_request(stream: &mut BufReader<impl Stream>, connection: usize) -> io::Result<Request> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        if stream.read_until(b'\n', &mut head).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut fields = [httparse::EMPTY_HEADER; 32];
    let mut parsed = httparse::Request::new(&mut fields);
    parsed.parse(&head).map_err(io::Error::other)?;
    let headers: HashMap<_, _> = (parsed.headers.iter())
        .map(|field| (field.name.to_lowercase(), String::from_utf8_lossy(field.value).into_owned()))
        .collect();
    let mut body = vec![0; headers.get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0)];
    stream.read_exact(&mut body).await?;
    Ok(Request {
        at: Instant::now(),
        connection,
        host: headers.get("host").and_then(|host| host.split(':').next()).unwrap_or_default().to_owned(),
        method: parsed.method.unwrap_or_default().to_owned(),
        path: parsed.path.unwrap_or_default().to_owned(),
        headers,
        body,
    })
}

async fn write_reply(stream: &mut impl Stream, request: &Request, reply: &Reply) -> io::Result<()> {
    let (padding, pause, times) = match reply.fault {
        Some(Fault::Drip) => (b" ".to_vec(), Duration::from_millis(100), 600),
        Some(Fault::Endless) => (vec![b' '; 1 << 16], Duration::ZERO, 1 << 14),
        Some(Fault::Repeat) => (reply.body.repeat((1_usize << 16).div_ceil(reply.body.len())), Duration::ZERO, 1 << 14),
        _ => (Vec::new(), Duration::ZERO, 0),
    };
    let length = if times == 0 && reply.fault != Some(Fault::HangUp) {
        format!("Content-Length: {}\r\n", reply.body.len())
    } else {
        String::new()
    };
    let fields: String = reply.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let mut message = format!("HTTP/1.1 {} Simulated\r\n{fields}{length}\r\n", reply.status).into_bytes();
    if request.method != "HEAD" {
        let sent = if reply.fault == Some(Fault::Cut) { reply.body.len() / 2 } else { reply.body.len() };
        message.extend(&reply.body[..sent]);
    }
    stream.write_all(&message).await?;
    stream.flush().await?;
    for _ in 0..times {
        sleep(pause).await;
        stream.write_all(&padding).await?;
        stream.flush().await?;
    }
    Ok(())
}
