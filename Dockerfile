FROM python:3.13-slim

COPY . /source
RUN pip install --no-cache-dir "/source[s3]" \
    && useradd --create-home --uid 1000 analyst \
    && install -d -o analyst -m 700 /data

USER analyst
WORKDIR /home/analyst
ENV SIMILARITY_STORE=/data
VOLUME /data
EXPOSE 8501
ENTRYPOINT ["similarity", "--server.address=0.0.0.0", "--server.headless=true"]
