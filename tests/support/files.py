"""Small sources for tests."""

import io
import zipfile

import pymupdf

# Shaped like a key, and assembled here so that this file is not taken for one.
PRIVATE_KEY = "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----\n".format(
    "MIIB" * 16
)


def write(folder, files):
    for path, content in files.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def pdf(*pages, password=None):
    document = pymupdf.open()
    for text in pages:
        document.new_page().insert_textbox((72, 200, 520, 700), text)
    if password:
        return document.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw=password)
    return document.tobytes()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


def reasons(report):
    return {skipped.path: skipped.reason for skipped in report.skipped}


def paths(hits):
    return list(dict.fromkeys(hit.path for hit in hits))
