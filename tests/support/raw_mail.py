"""Raw mails for the reader's tests, and short ways to look at what was read."""

from parser.mail.reader import read_mail

HEAD = "From: Ann <ann@players.example>\nTo: orders@club.example\n"


def raw_mail(body, content_type="text/plain; charset=utf-8", subject="Re: Battle 3", extra=""):
    return f"{HEAD}Subject: {subject}\n{extra}Content-Type: {content_type}\n\n{body}".replace("\n", "\r\n").encode()


def multipart(subtype, *parts, boundary="edge", **options):
    body = "".join(f"--{boundary}\n{part}\n" for part in parts) + f"--{boundary}--\n"
    return raw_mail(body, f'multipart/{subtype}; boundary="{boundary}"', **options)


def read_text(body, **options):
    return read_mail(raw_mail(body, **options))


def read_html(body):
    return read_mail(raw_mail(body, "text/html; charset=utf-8"))


def texts(mail, role="typed"):
    return [line.text for line in mail.lines if line.role == role and line.text]
