"""Real Chromium and Firefox at a laptop's size, driven as a person would use them, and a real HTTPS proxy."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from real_parts import free_port, program
from selenium import webdriver
from selenium.common.exceptions import ElementClickInterceptedException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

LIMIT_S = 90
LAPTOP = (1280, 600)
"""What a small laptop's browser leaves for a page."""
_QUIET = (
    "disable-gpu",
    "disable-quic",
    "disable-background-networking",
    "disable-component-update",
    "disable-sync",
)
_PASSING = (StaleElementReferenceException, ElementClickInterceptedException)


def _chromium():
    options = webdriver.ChromeOptions()
    options.binary_location, options.accept_insecure_certs = program("chromium"), True
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in ("headless", "no-first-run", *_QUIET, *["no-sandbox"] * as_root):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def _firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location, options.accept_insecure_certs = (
        shutil.which("firefox") or program("firefox-esr"),
        True,
    )
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


@contextmanager
def launched(name):
    with {"chromium": _chromium, "firefox": _firefox}[name]() as driver:
        browser = Browser(driver)
        browser.resize(*LAPTOP)
        yield browser


@pytest.fixture(params=["chromium", "firefox"])
def browser(request):
    with launched(request.param) as browser:
        yield browser


class Browser:
    """Every look waits until it finds what it is for."""

    def __init__(self, driver):
        self.driver, self.run, self.open = driver, driver.execute_script, driver.get

    def until(self, is_so):
        def described():
            return self.run("return document.body.innerText")

        try:
            return WebDriverWait(self.driver, LIMIT_S, 0.1, _PASSING).until(lambda _: is_so())
        except Exception as error:
            raise AssertionError(f"The page says: {described()}") from error

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def has(self, text):
        return text in (self.run("return document.body?.innerText") or "")

    def sees(self, text):
        self.until(lambda: self.has(text))

    def click(self, text, within=""):
        """The button or the label with these words."""
        path = f'{within}//*[self::button or self::label][contains(., "{text}")]'
        path += "[not(@disabled or ancestor::*[@inert])]"

        def clicked():
            if found := self.driver.find_elements(By.XPATH, path):
                self.run("arguments[0].scrollIntoView({block: 'center'})", found[-1])
                found[-1].click()
            return found

        self.until(clicked)

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def key_event(self, **fields):
        """A key of another layout or of an input method, which no driver can press."""
        self.run(
            """for (const type of ["keydown", "keyup"])
               document.activeElement.dispatchEvent(
                   new KeyboardEvent(type, {bubbles: true, ...arguments[0]}))""",
            fields,
        )

    def focused(self):
        return self.driver.switch_to.active_element

    def in_sight(self, selector):
        """Whether a click in the middle of it would reach it, with no scrolling."""
        script = """const box = arguments[0].getBoundingClientRect();
                    const found = document.elementFromPoint(box.x + box.width / 2, box.bottom - 2);
                    return arguments[0].contains(found)"""
        return self.run(script, self.find(selector))

    def resize(self, width, height):
        self.driver.set_window_size(width, height)
        self.driver.set_window_size(
            2 * width - self.run("return innerWidth"), 2 * height - self.run("return innerHeight")
        )

    @contextmanager
    def second_tab(self, url):
        first = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        self.open(url)
        yield
        self.driver.close()
        self.driver.switch_to.window(first)


_NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {
        listen 127.0.0.1:%(port)d ssl;
        ssl_certificate cert.pem;
        ssl_certificate_key key.pem;
        location /study/ {
            proxy_pass %(url)s;
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection "upgrade";
        }
        location /blocking/ { proxy_pass %(url)s; }
        location /done { return 200 "The platform got $args"; }
    }
}
"""


@contextmanager
def https_proxy(url, port=None):
    """nginx in front of a server: whole under /study/, and with no WebSockets under /blocking/."""
    folder, port = Path("nginx").absolute(), port or free_port()
    folder.mkdir()
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out cert.pem"
    subprocess.run([program("openssl"), *request.split()], cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(_NGINX % {"port": port, "url": url}, "utf-8")
    with subprocess.Popen([program("nginx"), "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as nginx:
        try:
            while nginx.poll() is None:
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.05)
            yield f"https://127.0.0.1:{port}/"
        finally:
            nginx.terminate()
