"""What a person does in the browser."""

from playwright.sync_api import expect


class Visitor:
    def __init__(self, page, address):
        self.page, self.frames, self.requests = page, [], []
        self.unanswered = False
        page.on("websocket", self._listen)
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(address)

    def _listen(self, socket):
        def received(frame):
            self.frames.append(frame)
            self.unanswered = False

        socket.on("framereceived", received)
        socket.on("framesent", lambda _: setattr(self, "unanswered", True))

    @property
    def received(self):
        return b"".join(f if isinstance(f, bytes) else f.encode() for f in self.frames).decode(
            "latin-1"
        )

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()
        return self.settled()

    def settled(self):
        """Until the server has answered and fallen quiet."""
        for _ in range(50):
            count = len(self.frames)
            self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            self.page.wait_for_timeout(300)
            if count == len(self.frames) and not self.unanswered:
                break
        expect(self.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        return self

    def upload(self, data, label="Upload purchases", name="private-orders.csv"):
        box = self.page.get_by_test_id("stFileUploader").filter(has_text=label).first
        file = {"name": name, "mimeType": "text/csv", "buffer": data.encode()}
        box.locator("input[type=file]").set_input_files(file)
        return self

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settled()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        return self.click(option, "option")

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).first.click()
        return started.value.path().read_bytes()

    def publish(self):
        """In the open Share dialog. Gives the link to send and the link to revoke."""
        self.click("Create link").sees("The link to send")
        codes = self.page.get_by_role("dialog").locator("pre code")
        expect(codes).to_have_count(2)
        return codes.all_inner_texts()
