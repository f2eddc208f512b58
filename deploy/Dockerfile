FROM python:3.13-slim AS build
WORKDIR /src
RUN python -m venv /opt/threefall
ENV PATH=/opt/threefall/bin:$PATH
COPY requirements.lock ./
RUN pip install --no-cache-dir --requirement requirements.lock
COPY . ./
RUN pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
RUN useradd --uid 10001 --user-group --create-home threefall
# A new volume takes its owner from the folder that it is mounted on.
RUN install -d -m 700 -o threefall -g threefall /data /secrets
COPY --from=build /opt/threefall /opt/threefall
ENV PATH=/opt/threefall/bin:$PATH THREEFALL_DATA_DIR=/data
USER threefall
EXPOSE 8000
CMD ["threefall", "serve", "--host", "0.0.0.0", "--port", "8000"]
